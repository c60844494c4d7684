<!-- What the tools' tests share. test-data/remake.py describes the simulated files. -->
<macros>
    <xml name="test_plink" token_set="queries">
        <conditional name="genotypes">
            <param name="kind" value="plink"/>
            <param name="bed" value="@SET@.bed" ftype="binary"/>
            <param name="bim" value="@SET@.bim" ftype="txt"/>
            <param name="fam" value="@SET@.fam" ftype="txt"/>
        </conditional>
    </xml>
    <xml name="test_eigensoft" token_set="queries">
        <conditional name="genotypes">
            <param name="kind" value="eigensoft"/>
            <param name="geno" value="@SET@.geno" ftype="binary"/>
            <param name="snp" value="@SET@.snp" ftype="txt"/>
            <param name="ind" value="@SET@.ind" ftype="txt"/>
        </conditional>
    </xml>
    <xml name="test_vcf">
        <conditional name="genotypes">
            <param name="kind" value="single"/>
            <param name="dataset" value="queries.vcf" ftype="vcf"/>
        </conditional>
    </xml>
    <xml name="test_profiles" token_set="references">
        <conditional name="genotypes">
            <param name="kind" value="profiles"/>
            <param name="profiles" value="@SET@.profiles.tsv"/>
        </conditional>
    </xml>
    <xml name="test_pbed" token_set="references">
        <conditional name="genotypes">
            <param name="kind" value="single"/>
            <param name="dataset" value="" ftype="pbed">
                <composite_data value="@SET@.bim"/>
                <composite_data value="@SET@.bed"/>
                <composite_data value="@SET@.fam"/>
            </param>
        </conditional>
    </xml>
    <xml name="test_no_report">
        <section name="advanced">
            <yield/>
            <param name="report" value="false"/>
        </section>
    </xml>
    <xml name="test_components">
        <conditional name="components">
            <param name="source" value="history"/>
            <param name="table" value="components.tsv"/>
        </conditional>
    </xml>
    <xml name="test_built_in_components">
        <conditional name="components">
            <param name="source" value="built_in"/>
            <param name="built_in" value="test"/>
        </conditional>
    </xml>
    <xml name="test_report">
        <output name="figures" ftype="pdf">
            <assert_contents>
                <has_size min="5000"/>
            </assert_contents>
        </output>
    </xml>
</macros>
