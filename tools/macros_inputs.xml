<!-- The inputs that tools share. Each is linked under a plain name, which is the name that an error gives. -->
<macros>
    <xml name="genotypes" token_label="Genotypes">
        <conditional name="genotypes">
            <param name="kind" type="select" label="@LABEL@">
                <option value="single" selected="true">One dataset: a VCF or a PLINK set (pbed)</option>
                <option value="plink">Three PLINK files: .bed, .bim, .fam</option>
                <option value="eigensoft">Three EIGENSOFT files, as from the AADR: .geno, .snp, .ind</option>
                <yield name="more_options"/>
            </param>
            <when value="single">
                <param name="dataset" type="data" format="pbed,vcf,vcf_bgzip" label="VCF or PLINK set"
                       help="A VCF must include the sites at which a sample matches the reference genome."/>
            </when>
            <when value="plink">
                <param name="bed" type="data" format="data" label="Genotype calls (.bed)"/>
                <param name="bim" type="data" format="txt" label="SNPs (.bim)"/>
                <param name="fam" type="data" format="txt" label="Individuals (.fam)"/>
            </when>
            <when value="eigensoft">
                <param name="geno" type="data" format="data" label="Genotype calls (.geno)" help="Packed or text."/>
                <param name="snp" type="data" format="txt" label="SNPs (.snp)"/>
                <param name="ind" type="data" format="txt" label="Individuals (.ind)"/>
            </when>
            <yield name="more_cases"/>
        </conditional>
    </xml>
    <xml name="genotypes_or_profiles" token_label="Genotypes">
        <expand macro="genotypes" label="@LABEL@">
            <token name="more_options">
                <option value="profiles">No genotypes: a table of ancestry profiles</option>
            </token>
            <token name="more_cases">
                <when value="profiles">
                    <param argument="--profiles" type="data" format="tabular,csv,xlsx,txt" label="Ancestry profiles"
                           help="As from TPS project. Genotypes say more, so use them if you have them."/>
                </when>
            </token>
        </expand>
    </xml>
    <token name="@LINK_FUNCTION@"><![CDATA[
        #def link_genotypes($source, $prefix)
            #if $source.kind == 'plink'
                ln -s '$source.bed' ${prefix}.bed && ln -s '$source.bim' ${prefix}.bim && ln -s '$source.fam' ${prefix}.fam &&
            #elif $source.kind == 'eigensoft'
                ln -s '$source.geno' ${prefix}.geno && ln -s '$source.snp' ${prefix}.snp && ln -s '$source.ind' ${prefix}.ind &&
            #elif $source.kind == 'profiles'
                ln -s '$source.profiles' profiles &&
            #elif $source.dataset.is_of_type('pbed')
                #for $part in ('bed', 'bim', 'fam')
                    ln -s '$source.dataset.extra_files_path'/*.$part ${prefix}.$part &&
                #end for
            #else
                ln -s '$source.dataset' ${prefix}.vcf &&
            #end if
        #end def
    ]]></token>
    <token name="@LINK_GENOTYPES@"><![CDATA[
        @LINK_FUNCTION@
        $link_genotypes($genotypes, 'genotypes')
        @LINK_MARKERS@
    ]]></token>
    <token name="@GENOTYPES@">--genotypes genotypes @SNP_CHOICE@</token>
    <token name="@GENOTYPES_OR_PROFILES@"><![CDATA[
        #if $genotypes.kind == 'profiles'
            --profiles profiles
        #else
            --genotypes genotypes
        #end if
        @SNP_CHOICE@
    ]]></token>

    <xml name="snp_choice">
        <param argument="--markers" type="data" format="txt" optional="true" label="Use only these SNPs"
               help="A marker table from another TPS tool, or one SNP ID a line."/>
        <param argument="--transversions-only" type="boolean" truevalue="--transversions-only" falsevalue="" checked="false"
               label="Use transversions only" help="Leaves out the C/T and A/G SNPs, which DNA damage can mimic."/>
    </xml>
    <token name="@LINK_MARKERS@"><![CDATA[
        #if $advanced.markers
            ln -s '$advanced.markers' marker-list &&
        #end if
    ]]></token>
    <token name="@SNP_CHOICE@"><![CDATA[
        #if $advanced.markers
            --markers marker-list
        #end if
        $advanced.transversions_only
    ]]></token>

    <xml name="samples" tokens="help" token_optional="false" token_label="Sample table">
        <param argument="--samples" type="data" format="tabular,csv,xlsx,txt" optional="@OPTIONAL@" label="@LABEL@"
               help="@HELP@ A spreadsheet, TSV or CSV, an AADR .anno or a Poseidon .janno."/>
    </xml>
    <xml name="columns">
        <repeat name="columns" title="Column of the sample table"
                help="Columns with the usual titles are found without this, and the result says which were used.">
            <param name="meaning" type="select" label="What it holds">
                <option value="id">Sample ID</option>
                <option value="date_bp">Date, in calendar years before 1950 (cal BP)</option>
                <option value="date_bce">Date, in years BCE</option>
                <option value="date_ce">Date, in years CE</option>
                <option value="date">Date with its unit in each cell, such as 2500-2000 BCE</option>
                <option value="date_sd">Error of the date (one standard deviation)</option>
                <option value="dating_method">Dating method</option>
                <option value="site">Site</option>
                <option value="country">Country</option>
                <option value="lat">Latitude</option>
                <option value="lon">Longitude</option>
                <option value="family">Family</option>
                <option value="population">Population</option>
            </param>
            <conditional name="column">
                <param name="by" type="select" label="Which column">
                    <option value="number" selected="true">Pick it from a list</option>
                    <option value="title">Type its title (for a spreadsheet)</option>
                </param>
                <when value="number">
                    <param name="which" type="data_column" data_ref="samples" use_header_names="true" label="Column"/>
                </when>
                <when value="title">
                    <param name="which" type="text" optional="false" label="Title">
                        <expand macro="quoted_text"/>
                        <validator type="empty_field"/>
                    </param>
                </when>
            </conditional>
        </repeat>
    </xml>
    <token name="@LINK_SAMPLES@"><![CDATA[
        #if $samples
            ln -s '$samples' sample-table &&
        #end if
    ]]></token>
    <token name="@SAMPLES@"><![CDATA[
        #import shlex
        #if $samples
            --samples sample-table
        #end if
        #for $named in $advanced.columns
            --column ${named.meaning}=${shlex.quote(str($named.column.which))}
        #end for
    ]]></token>

    <xml name="built_in" tokens="table,label">
        <param name="built_in" type="select" label="@LABEL@">
            <options from_data_table="@TABLE@">
                <filter type="sort_by" column="name"/>
                <validator type="no_options" message="This server has none. Use one from your history, or ask the administrator to install one."/>
            </options>
        </param>
    </xml>
    <xml name="components" token_help="">
        <conditional name="components">
            <param name="source" type="select" label="Ancestry components" help="@HELP@">
                <yield name="first_option"/>
                <option value="history">From my history</option>
                <option value="built_in">Installed on this server</option>
            </param>
            <yield name="first_case"/>
            <when value="history">
                <param name="table" type="data" format="txt" label="Components table" help="As from TPS components or TPS ancestry."/>
            </when>
            <when value="built_in">
                <expand macro="built_in" table="tps_components" label="Components"/>
            </when>
        </conditional>
    </xml>
    <xml name="optional_components" tokens="none,help">
        <expand macro="components" help="@HELP@">
            <token name="first_option">
                <option value="none" selected="true">@NONE@</option>
            </token>
            <token name="first_case">
                <when value="none"/>
            </token>
        </expand>
    </xml>
    <token name="@LINK_COMPONENTS@"><![CDATA[
        #if $components.source == 'history'
            ln -s '$components.table' components-table &&
        #elif $components.source == 'built_in'
            ln -s '$components.built_in.fields.path' components-table &&
        #end if
    ]]></token>
    <token name="@COMPONENTS@"><![CDATA[
        #if $components.source != 'none'
            --components components-table
        #end if
    ]]></token>

    <token name="@GENOTYPES_HELP@"><![CDATA[
**Genotypes** may be a VCF, PLINK files or EIGENSOFT files, pseudo-haploid or diploid, with any share of calls missing.
When you upload a ``.bed`` or a ``.geno``, leave *Use POSIX standard* off in the upload settings: it can damage them.
    ]]></token>
    <token name="@SAMPLES_HELP@"><![CDATA[
A **sample table** has a row for each sample. An AADR ``.anno`` or a Poseidon ``.janno`` works as it is. For your own
table, use the titles ``id``, ``date_bp`` (calendar years before 1950), ``date_sd``, ``site``, ``country``, ``lat``,
``lon``, ``family`` and ``population``, as far as you have them, or point out the columns under *Advanced*.
    ]]></token>
</macros>
